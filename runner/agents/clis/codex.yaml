format: 1
program: codex
install: npm install -g @openai/codex
api: openai
# These settings are arguments, so that a set-up can have its own ~/.codex/config.toml.
arguments: [exec, --json, --skip-git-repo-check, --dangerously-bypass-approvals-and-sandbox,
            --model, "{{ model }}",
            --config, model_provider=relay,
            --config, web_search=disabled,
            --config, model_providers.relay.name=relay,
            --config, "model_providers.relay.base_url={{ base_url }}",
            --config, model_providers.relay.env_key=OPENAI_API_KEY,
            --config, model_providers.relay.wire_api=responses]
# It ignores hooks, and a project's settings, that nobody has trusted. Old versions lack the flag.
arguments_with:
  .codex: [--dangerously-bypass-hook-trust,
           --config, 'projects={ {{ workspace | tojson }}={trust_level="trusted"} }']
resume_arguments: [resume, --last, "-"]
events: codex
accumulates: [tokens]
