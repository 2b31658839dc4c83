"""Every setting, read from `SAYSO_*` environment variables."""

import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, SecretStr, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from sayso.paths import default_cache_dir, default_data_dir
from sayso.schemas.turns import Name


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="SAYSO_", env_ignore_empty=True, frozen=True, populate_by_name=True
    )

    data_dir: Path = Field(default_factory=default_data_dir)
    cache_dir: Path = Field(default_factory=default_cache_dir)
    database_url: str | None = Field(default=None, repr=False)
    redis_url: str | None = Field(default=None, repr=False)
    redis_megabytes: int = Field(default=256, ge=16)
    stream_prefix: str = "sayso"
    conda_channel: str = Field(default="conda-forge", repr=False)

    host: str = "127.0.0.1"
    port: int = Field(default=8470, ge=0, le=65535)
    public_url: str | None = None
    embed_origins: Annotated[tuple[str, ...], NoDecode] = ()
    operator: Name = "me"
    turns_per_minute: int = Field(default=600, ge=0)
    reply_wait_seconds: float = Field(default=20, gt=0)

    local_model: bool = True
    model_dir: Path | None = None

    claude: bool = False
    anthropic_api_key: SecretStr | None = Field(default=None, validation_alias="ANTHROPIC_API_KEY")
    anthropic_base_url: str | None = Field(default=None, validation_alias="ANTHROPIC_BASE_URL")
    claude_model: str = "claude-haiku-5-5"
    claude_timeout_seconds: float = Field(default=4, gt=0)
    claude_concurrency: int = Field(default=64, ge=1)

    stuck_seconds: float = Field(default=2, gt=0)
    max_sweeps: int = Field(default=20, ge=1)
    stream_retention_seconds: float = Field(default=60, ge=0)

    log_level: Annotated[
        Literal["DEBUG", "INFO", "WARNING", "ERROR"], BeforeValidator(str.upper)
    ] = "INFO"

    @field_validator("anthropic_api_key")
    @classmethod
    def _only_if_turned_on(cls, key: SecretStr | None, info: ValidationInfo) -> SecretStr | None:
        """A key alone may be in the environment for another program."""
        return key if info.data.get("claude") else None

    @field_validator("embed_origins", mode="before")
    @classmethod
    def _as_browsers_send_them(cls, given: str | tuple[str, ...]) -> tuple[str, ...]:
        words = given.replace(",", " ").split() if isinstance(given, str) else given
        origins = tuple(word.lower().rstrip("/") for word in words)
        for origin in origins:
            if not re.fullmatch(r"https?://[a-z0-9._:\[\]-]+", origin):
                raise ValueError(f"{origin!r} is not an origin such as https://app.example.com")
        return tuple(re.sub(r"^(http:.*):80$|^(https:.*):443$", r"\1\2", it) for it in origins)
