# docs/rules.md has the text of every rule and cause.
shows 0 linkproof explain consumer-fails
says 0 arch-missing linkproof explain
says 0 flag-not-defined linkproof explain
says 0 Example: linkproof explain archive-order
says 0 Fix: linkproof explain archive-order
shows 2 linkproof explain hiden-visibility
