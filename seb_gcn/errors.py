"""What we tell users when something is wrong, in both of their languages."""

import errno
from typing import NamedTuple


class Message(NamedTuple):
    en: str
    zh: str

    def say(self, language: str) -> str:
        return self.zh if language == "zh" else self.en


class SebGcnError(ValueError):
    """A problem with the user's input or set-up. It is shown as it is, without a traceback."""

    def __init__(self, en: str, zh: str) -> None:
        super().__init__(en, zh)
        self.message = Message(en, zh)

    def __str__(self) -> str:
        return self.message.en


def explain_failure(error: Exception) -> Message:
    if isinstance(error, SebGcnError):
        return error.message
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return Message(
            "The disk is full. Free some space and try again; what was saved is kept.",
            "磁盘已满。请释放空间后重试，已保存的内容不受影响。",
        )
    return Message(f"That did not work: {error}", f"操作失败：{error}")
