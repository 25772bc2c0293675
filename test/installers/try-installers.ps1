# Installs each installer in dist\ silently, uses Perch, installs again over it, and uninstalls.
# It changes the machine, so run it as an administrator on one that can be thrown away.
$ErrorActionPreference = 'Stop'
Set-StrictMode -Version Latest

$setup = (Get-Item "$PSScriptRoot\..\..\dist\Perch-Setup-*.exe").FullName
$msi = (Get-Item "$PSScriptRoot\..\..\dist\Perch-*.msi").FullName
$version = (Get-Content "$PSScriptRoot\..\..\package.json" | ConvertFrom-Json).version
$data = "$env:LOCALAPPDATA\Perch"
$jobs = New-Item -ItemType Directory -Force "$env:TEMP\my jobs"

function Assert($What, $Holds) {
  if (-not $Holds) { throw "Not so: $What" }
  Write-Host "  ok: $What"
}

function Wait-Until($What, [scriptblock] $Test) {
  $deadline = (Get-Date).AddSeconds(90)
  while (-not (& $Test) -and (Get-Date) -lt $deadline) { Start-Sleep -Milliseconds 500 }
  Assert $What (& $Test)
}

function Invoke-Silently($Program, $Arguments) {
  $status = (Start-Process $Program $Arguments -Wait -PassThru).ExitCode
  Assert "$Program $Arguments ends with 0 (it gave $status)" ($status -eq 0)
}

function Get-PathEntries($Scope) {
  [Environment]::GetEnvironmentVariable('Path', $Scope) -split ';' | Where-Object { $_ }
}

function Get-Windows { Get-Process Perch -ErrorAction Ignore | Where-Object MainWindowTitle }

function Test-Window($Folder) {
  foreach ($name in 'first', 'second') {
    Set-Content "$jobs\$name.sub" "executable = $name.bat", 'queue'
    Start-Process "$jobs\$name.sub"
    Wait-Until "$name.sub opens in Perch" { Get-Windows | Where-Object MainWindowTitle -Like "*$name.sub*" }
  }
  $windows = @(Get-Windows)
  Assert 'there is one window, the installed one' ($windows.Count -eq 1 -and $windows[0].Path -eq "$Folder\Perch.exe")
  $null = $windows[0].CloseMainWindow()
  Wait-Until 'Perch closes' { -not (Get-Process Perch -ErrorAction Ignore) }
}

function Test-Command {
  # What a prompt opened just now would have.
  $env:Path = (@(Get-PathEntries Machine) + @(Get-PathEntries User)) -join ';'
  Assert 'perch --version prints the version' ((perch --version) -eq $version)
  $null = perch chekc
  Assert 'a wrong call ends with 2' ($LASTEXITCODE -eq 2)
  Assert 'perch eval reads its input' (('6 * 7' | perch eval) -match '42')
  Assert 'perch history opens the database' ((perch history --json) -eq '[]')
}

function Test-Installer($Name, $Scope, $Folder, $Menu, [scriptblock] $Install, [scriptblock] $Uninstall) {
  Write-Host "== $Name"
  $pathBefore = (Get-PathEntries $Scope) -join ';'
  $shortcut = "$([Environment]::GetFolderPath($Menu))\Perch.lnk"

  & $Install
  Assert 'Perch is in the Start menu' (Test-Path $shortcut)
  if ($env:EXPECT_SIGNED -eq 'true') {
    foreach ($file in $setup, $msi, "$Folder\Perch.exe") {
      Assert "$file is signed" (Get-AuthenticodeSignature $file).SignerCertificate
    }
  }
  Test-Window $Folder
  Test-Command
  $database = (Get-FileHash "$data\perch.db").Hash

  & $Install
  Assert 'the PATH names Perch once' (@(Get-PathEntries $Scope | Where-Object { $_ -eq "$Folder\bin" }).Count -eq 1)

  & $Uninstall
  Wait-Until 'the program is gone' { -not (Test-Path "$Folder\Perch.exe") -and -not (Test-Path $shortcut) }
  Assert 'the PATH is as it was' (((Get-PathEntries $Scope) -join ';') -eq $pathBefore)
  Assert 'the data is kept' ((Get-FileHash "$data\perch.db").Hash -eq $database)
}

$mine = "$env:LOCALAPPDATA\Programs\Perch"
$everyones = "$env:ProgramFiles\Perch"

Test-Installer 'Setup, for this user' User $mine Programs `
  -Install { Invoke-Silently $setup '/S /currentuser' } `
  -Uninstall { Invoke-Silently "$mine\Uninstall Perch.exe" '/S /currentuser' }
Test-Installer 'Setup, for all users' Machine $everyones CommonPrograms `
  -Install { Invoke-Silently $setup '/S /allusers' } `
  -Uninstall { Invoke-Silently "$everyones\Uninstall Perch.exe" '/S /allusers' }
Test-Installer 'MSI' Machine $everyones CommonPrograms `
  -Install { Invoke-Silently msiexec "/i `"$msi`" /qn /norestart" } `
  -Uninstall { Invoke-Silently msiexec "/x `"$msi`" /qn /norestart" }
