format: 1
program: codex
install: npm install -g @openai/codex
api: openai
arguments: [exec, --json, --skip-git-repo-check, --dangerously-bypass-approvals-and-sandbox,
            --model, "{{ model }}"]
resume_arguments: [resume, --last, "-"]
files:
  .codex/config.toml: |
    model_provider = "relay"
    web_search = "disabled"

    [model_providers.relay]
    name = "relay"
    base_url = "{{ base_url }}"
    env_key = "OPENAI_API_KEY"
    wire_api = "responses"
events: codex
accumulates: [tokens]
