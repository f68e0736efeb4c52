format: 1
program: opencode
install: npm install -g opencode-ai
api: openai
arguments: [run, --format, json, --auto, --pure, --title, task, --model, "relay/{{ model }}"]
resume_arguments: [--continue]
environment:
  OPENCODE_DISABLE_MODELS_FETCH: "1"
  OPENCODE_DISABLE_AUTOUPDATE: "1"
  OPENCODE_CONFIG_CONTENT: >-
    {"provider": {"relay": {
    "npm": "@ai-sdk/openai-compatible",
    "options": {"baseURL": "{{ base_url }}", "apiKey": "{{ key }}"},
    "models": { {{ model | tojson }}: {} }
    }}}
events: opencode
