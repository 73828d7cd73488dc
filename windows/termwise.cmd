@"%~dp0..\python.exe" -m termwise %*
