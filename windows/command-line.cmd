@echo off
set "PATH=%~dp0;%PATH%"
cmd /k termwise --help
