from runner.agents.builtin.conversation import Call, Conversation, Message


def test_shrinking_gives_up_results_then_old_turns_then_steps_and_never_the_task():
    conversation = Conversation(messages=[Message(text="earlier")])
    conversation.begin("task")
    conversation.messages.append(Message(text="step", calls=[Call(result="x" * 1000)]))
    left = []
    while conversation.shrink() is True and len(left) < 9:
        left.append([message.text for message in conversation.messages])
    assert left == [["earlier", "task", "step"], ["task", "step"], ["task"]]
