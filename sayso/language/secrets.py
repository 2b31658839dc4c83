"""Whether a text holds a machine credential. A password that a person chose is not one."""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module

# The modules of detect-secrets that know a credential by its shape. Its others go by a word
# such as "password", or flag addresses.
_DETECTORS = """
    aws azure_storage_key basic_auth cloudant discord github_token gitlab_token ibm_cloud_iam
    ibm_cos_hmac jwt mailchimp npm openai private_key pypi_token sendgrid slack softlayer
    square_oauth stripe telegram_token twilio
"""
_SUSPECT = re.compile(r"\S{16,400}|PRIVATE KEY")
_BEFORE, _AFTER = 60, 120

_LINK = re.compile(r"https?://[^\s?#]*|ssh-\w+ \S+|base64,\S*|\bsha\d+[-:]\S+", re.IGNORECASE)
_RUN = re.compile(r"[A-Za-z0-9+_=-]{20,}")
_CALLED_A_KEY = re.compile(r"(?:key|token|secret|bearer|credential)s?(?![a-z])", re.IGNORECASE)
_UNBROKEN = re.compile(r"[A-Za-z0-9]{16}")
_PREFIXED = re.compile(r"sk-|github_pat_|AIza|hf_")

# Bits for each character. These are detect-secrets' own limits for base 64 and for hexadecimal.
RANDOM = 4.5
RANDOM_IF_CALLED_A_KEY = 3.0


def looks_secret(text: str) -> bool:
    return any(
        any(pattern.search(passage) for pattern in _patterns()) or _has_random_key(passage)
        for passage in _passages(text)
    )


def _passages(text: str) -> Iterator[str]:
    """Short stretches round each long word: some patterns take quadratic time in their input."""
    for suspect in _SUSPECT.finditer(text):
        yield text[max(suspect.start() - _BEFORE, 0) : suspect.end() + _AFTER]


@cache
def _patterns() -> list[re.Pattern[str]]:
    # Imported on first need, since it brings an HTTP client with it. Nothing here calls that.
    from detect_secrets.plugins.base import RegexBasedDetector

    for name in _DETECTORS.split():
        import_module(f"detect_secrets.plugins.{name}")
    return [
        pattern
        for detector in RegexBasedDetector.__subclasses__()
        if detector.__module__.rpartition(".")[2] in _DETECTORS.split()
        for pattern in detector().denylist
    ]


def _has_random_key(passage: str) -> bool:
    """A key of a maker that the library does not know. Links and checksums are random too."""
    from detect_secrets.plugins.high_entropy_strings import Base64HighEntropyString

    entropy = Base64HighEntropyString().calculate_shannon_entropy
    passage = _LINK.sub(" ", passage)
    for run in _RUN.finditer(passage):
        if not (_UNBROKEN.search(run[0]) and re.search(r"\d", run[0])):
            continue
        called = _PREFIXED.match(run[0]) or _CALLED_A_KEY.search(passage, 0, run.end())
        if entropy(run[0]) > (RANDOM_IF_CALLED_A_KEY if called else RANDOM):
            return True
    return False
