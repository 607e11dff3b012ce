"""What a user chooses about a training run. It imports nothing heavy."""

from dataclasses import dataclass, field

from seb_gcn.errors import SebGcnError
from seb_gcn.methods.listing import METHODS, SEB_GCN, Value, checked_settings, refuse_parts
from seb_gcn.parts import parts_on

COMPACT = "compact"  # as an encoder or parser: the one in the package
PRESETS = {
    COMPACT: (COMPACT, COMPACT),
    "paper": ("nghuyong/ernie-3.0-base-zh", "LTP/small"),
}


@dataclass(frozen=True)
class Options:
    encoder: str = COMPACT  # or a hub name, or a folder
    parser: str = COMPACT
    without: list[str] = field(default_factory=list)
    dictionary: str = ""  # the lines of a jieba user dictionary
    seed: int = 0
    epochs: int | None = None  # by default, fewer for more rows
    encoder_rate: float | None = None  # by default, lower for a large encoder
    method: str = SEB_GCN
    settings: dict[str, Value] = field(default_factory=dict)  # those that differ from its defaults

    @property
    def all_settings(self) -> dict[str, Value]:
        return METHODS[self.method].defaults | self.settings

    def __post_init__(self) -> None:
        object.__setattr__(self, "settings", checked_settings(self.method, self.settings))
        refuse_parts(self.method, self.without)
        if self.encoder_rate is not None and not METHODS[self.method].encoder:
            raise SebGcnError(
                f"--learning-rate is the encoder's, and {self.method} has none. Use --set rate=R.",
                f"--learning-rate 只作用于编码器，而 {self.method} 没有编码器。请用 --set rate=R。",
            )
        parts_on(self.without)
        if self.epochs is not None and not 1 <= self.epochs <= 1000:
            raise SebGcnError("Epochs must be from 1 to 1000.", "训练轮数应在 1 到 1000 之间。")
        if self.encoder_rate is not None and not 0 <= self.encoder_rate <= 0.1:
            raise SebGcnError(
                "The learning rate must be from 0 to 0.1.", "学习率应在 0 到 0.1 之间。"
            )
        if not 0 <= self.seed < 2**31:
            raise SebGcnError(
                "The seed must be from 0 to 2147483647.", "种子应在 0 到 2147483647 之间。"
            )
