# What each way for a reply to end means. endings.py describes the endings.
# Names are matched in any letter case, and in every API, since gateways pass them on as they are.

finish_reasons:
  chat_completions:
    finished: [stop, tool_calls, function_call, eos, eos_token]
    truncated: [length, model_length]
    refused: [content_filter, sensitive]
    retry: [error, insufficient_system_resource, abort, network_error]
  responses:  # The status, or the reason for an incomplete one.
    finished: [completed]
    truncated: [incomplete, max_output_tokens, max_messages, reasoning_deadline_exceeded, steered]
    retry: [failed, cancelled]
  messages:
    finished: [end_turn, tool_use, stop_sequence]
    truncated: [max_tokens, pause_turn, compaction]
    malformed: [schema_enforcement_failed]
    refused: [refusal]
    overflow: [model_context_window_exceeded]
    retry: [server_timeout]
  gemini:  # OTHER and UNSPECIFIED are left unknown: they do not say whose fault it was.
    truncated: [CONTINUATION]
    malformed: [MALFORMED_FUNCTION_CALL, UNEXPECTED_TOOL_CALL, TOO_MANY_TOOL_CALLS]
    refused: [SAFETY, RECITATION, LANGUAGE, BLOCKLIST, PROHIBITED_CONTENT, SPII, ESCALATION,
              JAILBREAK, MODEL_ARMOR, IMAGE_SAFETY, IMAGE_PROHIBITED_CONTENT, IMAGE_RECITATION]
    retry: [MALFORMED_RESPONSE]
    rejected: [MISSING_THOUGHT_SIGNATURE]
    stop: [PUP_LIMITED_DISABLED]

# The first rule whose conditions all hold decides. An error that meets none is `rejected`.
# An error inside a stream has status 200, unless its code is a status. A code may hold a `*`.
errors:
  # Codes that say exactly what happened.
  - ending: stop
    advice: &key Check the key, and that it is for this endpoint
    code: [invalid_api_key, authentication_error, API_KEY_INVALID, UNAUTHENTICATED]
  - ending: stop
    advice: &credit Add credit, or wait until the quota is renewed
    code: [insufficient_quota, insufficient_credits, credit_balance_exhausted, "billing_*",
           "*_spend_limit_exceeded", "*usage_limit_exceeded", usage_limit_reached, budget_exceeded,
           "*PerDay*"]  # Gemini names the quota.
  - ending: retry
    code: [rate_limit_exceeded, too_many_requests]  # Groq sends the first with 413.
  - ending: overflow
    code: [context_length_exceeded, request_too_large, exceed_context_size_error]
  - ending: refused
    code: ["*_policy", "*policy_violation", content_filter]
  - ending: refused
    code: [invalid_prompt]
    status: [200]  # With 400, some gateways mean a request that is ill-formed.
  - ending: malformed
    code: [tool_use_failed]  # Groq parses the model's calls itself.

  # Statuses that do.
  - {ending: stop, advice: *key, status: [401]}
  - {ending: stop, advice: *credit, status: [402]}
  - {ending: stop, advice: &proxy Check the login in your proxy's address, status: [407]}
  - {ending: overflow, status: [413]}

  # Wording, for servers that give one code and status for many things.
  - ending: stop
    advice: *credit
    wording: [credit balance is too low, insufficient balance, used all available credits,
              "hit your ((usage|session|weekly|monthly|spend|opus|sonnet) )*limit",
              "reached your specified (workspace )?API usage limits", usage limit reached,
              'limit reached\W+resets']
  - {ending: retry, status: [429]}  # Before overflows, since rate limits speak of tokens too.
  - {ending: stop, advice: *key, wording: [(incorrect|invalid) api key, api key not valid]}
  - {ending: stop, advice: *proxy, wording: [407 Proxy Authentication]}
  - ending: stop
    advice: Add your network's certificate to the system's, or name its file in SSL_CERT_FILE
    wording: [certificate.verify.failed]
  - ending: retry
    advice: Check --base-url, that the server is up, and any proxy in HTTPS_PROXY
    status: [502]  # A connection that fails counts as a gateway's error.
    wording: [connection refused, name or service not known, name resolution, ConnectTimeout]
  - ending: overflow
    wording: ["context[ _](length|size|window|limit)", (prompt|input) is too long,
              "maximum (prompt|model) length", input token count.*exceeds,
              "too many (input )?tokens", exceeded model token limit,
              'max_tokens must be at least 1, got -(?!1\b)']  # -1 is a user's "no limit".
  - ending: refused
    status: [400, 403]
    wording: [flagged as potentially violating, requires moderation, content filtering policy]
  - ending: rejected
    advice: This model takes tools only through the Responses API, as with --agent openai-responses
    status: [400, 404]
    wording: ["(use|in) /?v1/responses"]

  # Broad codes and statuses.
  - ending: retry
    status: [200]
    code: [server_error, api_error, internal_error, "*overloaded*", "*timeout*", rate_limit_error,
           slow_down, flex_unavailable, UNAVAILABLE, INTERNAL, RESOURCE_EXHAUSTED, none]
  - {ending: retry, status: [408, 409, 498, "5??"]}
  - {ending: rejected, advice: Check --model and --base-url, status: [404, "3??"]}
  - {ending: rejected, advice: Check that this key may use this model, status: [403]}
