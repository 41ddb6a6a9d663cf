version: 1
tasks:
  - id: task-20260520-webp
    status: claimed
    owner: session:42
    updated_at: "2026-05-20T17:00:00Z"
    paths: [src/resize.ts]
