@echo off
title Termwise - close this window to stop it
echo Termwise is starting. Close this window to stop it.
"%~dp0..\python.exe" -m termwise serve --open %* || pause
