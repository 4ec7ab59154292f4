"""Text to a syntax tree with spans. No lark object leaves this package."""
