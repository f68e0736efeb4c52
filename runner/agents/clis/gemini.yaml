format: 1
program: gemini
install: npm install -g @google/gemini-cli
api: gemini
arguments: [--output-format, stream-json, --approval-mode, yolo, --skip-trust, --model, "{{ model }}"]
resume_arguments: [--resume, latest]
environment:
  # Without this it ignores the workspace's settings and hooks.
  GEMINI_CLI_TRUST_WORKSPACE: "true"
files:
  .gemini/settings.json: |
    {
      "security": {"auth": {"selectedType": "gemini-api-key"}},
      "privacy": {"usageStatisticsEnabled": false},
      "tools": {"exclude": ["google_web_search", "web_fetch"]}
    }
events: gemini
