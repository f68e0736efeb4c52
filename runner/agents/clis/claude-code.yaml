format: 1
program: claude
install: npm install -g @anthropic-ai/claude-code
api: anthropic
# Web search runs at the vendor, past the sandbox, and public hidden tests can be found with it.
arguments: [--print, --output-format, stream-json, --verbose, --dangerously-skip-permissions,
            --model, "{{ model }}", "--disallowedTools=WebSearch,WebFetch"]
resume_arguments: [--continue]
environment:
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1"
  # Without this it refuses to skip permissions as root, as it may be in a container.
  IS_SANDBOX: "1"
events: claude-code
accumulates: [cost]
