; For one user, with no administrator. The store and the models lie elsewhere, and are never touched.
Target amd64-unicode
!include MUI2.nsh
!define REGISTERED "Software\Microsoft\Windows\CurrentVersion\Uninstall\Termwise"

Name Termwise
OutFile "${OUT}"
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor zlib
; There is no page to choose another, since an upgrade empties this folder.
InstallDir "$LOCALAPPDATA\Programs\Termwise"

!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!define MUI_FINISHPAGE_RUN "$INSTDIR\program\bin\start-server.cmd"
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro RemoveProgram
  again:
  IfFileExists "$INSTDIR\program\python.exe" 0 free
  ; A program that runs cannot be opened for writing.
  ClearErrors
  FileOpen $0 "$INSTDIR\program\python.exe" a
  IfErrors running
  FileClose $0
  Goto free
  running:
  MessageBox MB_RETRYCANCEL "Termwise is running. Close its window first." /SD IDCANCEL IDRETRY again
  Abort
  free:
  RMDir /r "$INSTDIR\program"
!macroend

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r program
  WriteUninstaller "$INSTDIR\uninstall.exe"

  SetOutPath "$DOCUMENTS"
  CreateShortcut "$SMPROGRAMS\Termwise.lnk" "$INSTDIR\program\bin\start-server.cmd" "" "$INSTDIR\program\python.exe"
  CreateShortcut "$SMPROGRAMS\Termwise command line.lnk" "$INSTDIR\program\bin\command-line.cmd"

  WriteRegStr HKCU "${REGISTERED}" DisplayName Termwise
  WriteRegStr HKCU "${REGISTERED}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${REGISTERED}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${REGISTERED}" NoModify 1
  WriteRegDWORD HKCU "${REGISTERED}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$SMPROGRAMS\Termwise.lnk"
  Delete "$SMPROGRAMS\Termwise command line.lnk"
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  DeleteRegKey HKCU "${REGISTERED}"
SectionEnd
