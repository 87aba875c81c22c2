# Real servers that tests start. ./dev installs them into .tools/servers; the demo needs none.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - postgresql=18
  - mongodb=8
  - openjdk=21
  # For the commands in the manual.
  - curl=8
  - jq=1
  # For ./dev bench serve.
  - nginx=1.31
  - wrk=4.2
