format: 1
program: mini
install: uv tool install mini-swe-agent
api: openai
# Its own cost limit is off, so that the relay's limits hold for it as for any other agent.
arguments: ["--task={{ prompt }}", --yolo, --exit-immediately, --cost-limit, "0",
            --model-class, "{{ 'litellm_response' if needs_responses else 'litellm' }}",
            --model, "openai/{{ model }}", --output, "{{ home }}/trajectory.json"]
version_arguments: [--help]
environment:
  MSWEA_CONFIGURED: "true"
  # It would crash on a model whose price it does not know.
  MSWEA_COST_TRACKING: ignore_errors
  # The relay has retried what could pass. It would repeat the rest for minutes.
  MSWEA_MODEL_RETRY_STOP_AFTER_ATTEMPT: "1"
  LITELLM_LOCAL_MODEL_COST_MAP: "True"
  OPENAI_API_BASE: "{{ base_url }}"
events: mini-swe-agent
events_file: trajectory.json
