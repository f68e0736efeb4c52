"""Tokens and cost, from each API's own account of a reply."""

from typing import Any

from runner.store.usage import Tokens

Counts = dict[str, Any]

_TICKS_IN_A_DOLLAR = 1e10


def openai_tokens(usage: Counts | None) -> Tokens | None:
    """The tokens in OpenAI's usage.

    Chat Completions and Responses count alike, under different names.
    """
    if not usage:
        return None
    names = ("prompt", "completion") if "prompt_tokens" in usage else ("input", "output")
    prompt, output = (usage[f"{name}_tokens"] for name in names)
    read, written = _cached(usage.get(f"{names[0]}_tokens_details") or {}, usage)
    rest = max(0, (usage.get("total_tokens") or 0) - prompt - output)
    # A gateway in front of Claude may leave the cached tokens out of the prompt, as Claude does.
    if rest == read + written or prompt < read + written:
        return Tokens(input=prompt, cache_read=read, cache_write=written, output=output)
    # xAI and Gemini leave reasoning out of the output, and bill it.
    return Tokens.of_prompt(prompt, read, written, output + rest)


def _cached(details: Counts, usage: Counts) -> tuple[int, int]:
    return (
        details.get("cached_tokens") or usage.get("cache_read_input_tokens") or 0,
        details.get("cache_write_tokens") or usage.get("cache_creation_input_tokens") or 0,
    )


def anthropic_tokens(usage: Counts | None) -> Tokens | None:
    if not usage:
        return None
    return Tokens(
        input=usage["input_tokens"],
        cache_read=usage.get("cache_read_input_tokens") or 0,
        cache_write=usage.get("cache_creation_input_tokens") or 0,
        output=usage["output_tokens"],
    )


def gemini_tokens(usage: Counts) -> Tokens | None:
    if not usage:
        return None
    prompt = usage["promptTokenCount"] + usage.get("toolUsePromptTokenCount", 0)
    output = usage.get("candidatesTokenCount", 0) + usage.get("thoughtsTokenCount", 0)
    return Tokens.of_prompt(prompt, usage.get("cachedContentTokenCount", 0), 0, output)


def billed(usage: Counts) -> float | None:
    """The dollars that the provider says a reply cost, as OpenRouter and xAI do."""
    match usage:
        # With the user's own key behind it, OpenRouter's cost is only its fee.
        case {"is_byok": True, "cost": fee, "cost_details": {"upstream_inference_cost": rest}}:
            return _sum(fee, rest)
        case {"cost_in_usd_ticks": int(ticks)}:
            return _sum(ticks / _TICKS_IN_A_DOLLAR)
    return _sum(usage.get("cost"))


def _sum(*amounts: Any) -> float | None:
    is_known = all(isinstance(each, int | float) and 0 <= each < 1e6 for each in amounts)
    return float(sum(amounts)) if is_known else None
