formatVersion: 1
sources:
  - {name: apis, type: folder, path: ../apis, onChange: alert}
alerts:
  - {name: hook, type: webhook, url: "${HOOK}", attempts: 1}
