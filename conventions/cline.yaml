version: 1
name: cline
title: Cline memory bank
source: https://docs.cline.bot/features/memory-bank
files:
  - path: ["**/memory-bank/**/*.md", "**/memory_bank/**/*.md", "**/cline_docs/**/*.md"]
    role: page
