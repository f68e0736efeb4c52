from runner.agents.builtin import anthropic, openai
from runner.agents.builtin.conversation import Call, Conversation, Message


def test_shrinking_gives_up_results_then_old_turns_then_steps_and_never_the_task():
    conversation = Conversation(messages=[Message(text="earlier")])
    conversation.begin("task")
    conversation.messages.append(Message(text="step", calls=[Call(result="x" * 1000)]))
    left = []
    while conversation.shrink() is True and len(left) < 9:
        left.append([message.text for message in conversation.messages])
    assert left == [["earlier", "task", "step"], ["task", "step"], ["task"]]


def test_a_conversation_of_format_1_goes_on_with_its_reasoning():
    signed = {"type": "thinking", "thinking": "Hm", "signature": "s"}
    stored = {"text": "So.", "reasoning": "Hm", "calls": [{"id": "1"}], "is_truncated": False}
    claude, other = (Message.model_validate(stored | {"thinking": each}) for each in ([signed], []))
    blocks = anthropic.request([claude], "m")["messages"][0]["content"]
    assert [block["type"] for block in blocks] == ["thinking", "text", "tool_use"]
    assert openai.request([other], "m")["messages"][1]["reasoning_content"] == "Hm"
