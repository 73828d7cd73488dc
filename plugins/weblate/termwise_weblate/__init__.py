"""Termwise in Weblate. Name `termwise_weblate.machinery.Termwise` in WEBLATE_MACHINERY."""
