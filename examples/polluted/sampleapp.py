"""The code under test, with settings that live as long as the process."""

SETTINGS = {"debug": False}


def configure(**changes: bool) -> None:
    SETTINGS.update(changes)


def greeting(name: str) -> str:
    return f"[debug] Hello, {name}" if SETTINGS["debug"] else f"Hello, {name}"
