format: 1
program: opencode
install: npm install -g opencode-ai
api: openai
arguments: [run, --format, json, --auto, --title, task,
            --model, "{{ 'openai' if needs_responses else 'relay' }}/{{ model }}"]
resume_arguments: [--continue]
environment:
  OPENCODE_DISABLE_MODELS_FETCH: "1"
  OPENCODE_DISABLE_AUTOUPDATE: "1"
  # It compacts only if it knows the context. Its `openai` provider speaks Responses.
  OPENCODE_CONFIG_CONTENT: >-
    {% set context = context_window or (272000 if needs_responses else 128000) %}
    {"provider": {"{{ 'openai' if needs_responses else 'relay' }}": {
    "npm": "@ai-sdk/{{ 'openai' if needs_responses else 'openai-compatible' }}",
    "options": {"baseURL": "{{ base_url }}", "apiKey": "{{ key }}"},
    "models": { {{ model | tojson }}: {
    "reasoning": {{ needs_responses | tojson }},
    "limit": {"context": {{ context }}, "output": {{ [32000, context // 4] | min }} }
    } }
    }}}
events: opencode
