# Real servers that tests start. ./dev installs them into .tools/servers; the demo needs none.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - postgresql=18
  - mongodb=8
  - openjdk=21
  # For ./dev bench serve.
  - nginx=1.31
  - wrk=4.2
