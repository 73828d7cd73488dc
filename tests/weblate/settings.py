"""Weblate's own test settings, with the plugin."""

from weblate.settings_test import *  # noqa: F403

WEBLATE_MACHINERY = ("termwise_weblate.machinery.Termwise",)
