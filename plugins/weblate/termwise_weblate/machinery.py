"""The suggestion service, and its settings."""

import re
from contextlib import closing
from typing import Any

import grpc
from django import forms
from weblate.machinery.base import BatchMachineTranslation, MachineTranslationError
from weblate.machinery.forms import BaseMachineryForm

from termwise_weblate import glossary
from termwise_weblate.connection import Connection

_XML_TAG = re.compile(r"</?[A-Za-z][\w:.-]*(\s[^<>]*)?/?>")
_SCRIPTS = {"latin": "-Latn", "cyrillic": "-Cyrl"}
_FORMALITIES = {"formal": "FORMALITY_FORMAL", "informal": "FORMALITY_INFORMAL"}
_FLAWED_QUALITY = 70


class TermwiseForm(BaseMachineryForm):
    url = forms.CharField(label="Address", initial="localhost:8501", help_text="gRPC, as HOST:PORT")
    key = forms.CharField(label="Token", required=False)
    certificate = forms.CharField(
        label="Certificate",
        required=False,
        widget=forms.Textarea,
        help_text="The content of the server's PEM file, if it is on another machine",
    )
    profile = forms.CharField(
        label="Profile", required=False, help_text="Adds that profile's termbases and memories"
    )


def _language_tag(code: str) -> str:
    language, _, variant = code.partition("@")
    return language.replace("_", "-") + _SCRIPTS.get(variant, "")


class Termwise(BatchMachineTranslation):
    name = "Termwise"
    max_score = 90
    settings_form = TermwiseForm
    highlight_syntax = True
    request_timeout = 60
    # Weblate's cache would not notice an edited glossary. The server's does.
    cache_translations = False

    def is_supported(self, source: str, target: str) -> bool:
        return _language_tag(source) != _language_tag(target)

    def format_replacement(self, start: int, _end: int, text: str, _kind: object) -> str:
        """A tag is sent as it is, so that pairs stay pairs."""
        return text if _XML_TAG.fullmatch(text) else f"<w{start}/>"

    def uncleanup_text(self, replacements: dict[str, str], text: str) -> str:
        return re.sub(r"<w\d+/>", lambda tag: replacements.get(tag[0], tag[0]), text)

    def validate_settings(self) -> None:
        """With no text, and so without the model or the profile's languages."""
        try:
            with closing(self._connect()) as server:
                server.check_profile(self.settings.get("profile", ""))
        except (grpc.RpcError, ValueError) as error:
            raise forms.ValidationError(_explained(error)) from None

    def _connect(self) -> Connection:
        given = (self.settings.get(name) or "" for name in ("url", "key", "certificate"))
        address, token, certificate = given
        return Connection(address, token, certificate, self.request_timeout)

    def download_multiple_translations(
        self, source: str, target: str, sources: list[tuple[str, Any]], *_: object, **__: object
    ) -> dict[str, list[dict[str, object]]]:
        languages, unit = (_language_tag(source), _language_tag(target)), sources[0][1]
        options: dict[str, object] = {
            "source_language": languages[0],
            "target_language": languages[1],
            "profile": self.settings.get("profile", ""),
            "formality": _FORMALITIES.get(target.partition("@")[2]),
            "priority": "PRIORITY_DOCUMENT" if len(sources) > 6 else "PRIORITY_INTERACTIVE",
        }
        texts = [text for text, _ in sources]
        try:
            with closing(self._connect()) as server:
                # The glossary's terms are in the component's source language.
                own = unit and _language_tag(unit.translation.component.source_language.code)
                if own == languages[0] and (terms := glossary.as_tbx(unit.translation, languages)):
                    options["files"] = {"termbases": [server.hand_over("glossary.tbx", terms)]}
                results = server.translate(options, texts)
        except grpc.RpcError as error:
            raise MachineTranslationError(_explained(error)) from None
        return {
            text: [self._suggestion(text, result)] if result.target else []
            for text, result in zip(texts, results, strict=True)
        }

    def _suggestion(self, text: str, result: Any) -> dict[str, object]:
        """One with findings falls below automatic translation's usual threshold of 80."""
        own = {"text": result.target, "source": text, "service": self.name}
        if not result.findings:
            return own | {"quality": self.max_score}
        findings = "; ".join(finding.message for finding in result.findings)
        # Without "origin_detail", the editor would insert "origin" as HTML.
        return own | {"quality": _FLAWED_QUALITY, "origin": findings, "origin_detail": findings}


def _explained(error: Exception) -> str:
    details = str(error.details() if isinstance(error, grpc.Call) else error)
    is_down = details.startswith(("failed to connect", "errors resolving", "DNS"))
    return "Termwise does not answer; check its address and certificate" if is_down else details
