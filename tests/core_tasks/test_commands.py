from tests.core_tasks.test_analysis import picture


def test_the_example_in_the_docs_takes_a_new_video_to_a_task_and_a_notification(
    cli, reader, tmp_path
):
    (tmp_path / "uploads").mkdir()
    (tmp_path / "uploads/photo\n\x1b[2J.png").write_bytes(picture("PNG"))
    shown = reader.follow("how-to/core-tasks.md")

    assert "photo\\n\\x1b[2J.png" in shown
    [task] = cli.json("tasks", "list", "--app", "videoreview")
    assert cli.json("tasks", "show", task["id"])["result"]["trainee"] == "dana"
    cli("worker", "--drain", "--now", "2100-01-01")
    listed = cli("notifications", "list", "coach").stdout
    assert "review requested (1)" in listed and "object added (2)" in listed
    assert cli("notifications", "read", "coach").stdout == "Marked 2 read.\n"
    cli("folders", "preview", "videos", "photo\n\x1b[2J.png", tmp_path / "out.webp")
    assert (tmp_path / "out.webp").read_bytes()[8:12] == b"WEBP"


def test_commands_hide_credentials_and_explain_mistakes(cli, dead_port, tmp_path):
    cli("folders", "add", "far", "-", input=f"ftp://me:hunter2@127.0.0.1:{dead_port}/in\r\n")
    assert cli.json("folders", "list")[0]["location"] == f"ftp://127.0.0.1:{dead_port}/in"
    for command, message in [
        (("folders", "reindex", "far"), "Connection refused"),
        (("folders", "preview", "far", "a.png", tmp_path / "out"), "no analysed image"),
        (("users", "update", "nobody", "--verified"), "no user 'nobody'"),
        (("users", "verify", "guess"), "unknown, used or expired"),
    ]:
        assert message in cli(*command, code=1).stderr
    assert not (tmp_path / "out").exists()
