# The owner's own comment.
computerUse:
  motion: instant
  deniedApps: [thunderbird]
  dangerousWords: [sqrt, 发布]
  safeControls:
    libreoffice-calc: [Delete Rows, shift+delete]
  apps:
    notes: [mousepad, --disable-server]
toolGuard:
  denyTools: [web_search, "mcp__github__*"]
pythonOnly:
  enabled: true
  provideTool: true
