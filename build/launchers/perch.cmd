@echo off
rem The perch command of the packaged app. A batch file waits for a windowed program, which a prompt would not.
setlocal DisableDelayedExpansion
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\Perch.exe" "%~dp0..\resources\app.asar\out\cli.js" %*
exit /b %ERRORLEVEL%
