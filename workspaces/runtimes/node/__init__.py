"""Node: projects made with npm, pnpm or yarn, and tested with vitest, jest or Node itself."""
