"""Results as documents, words, charts and pages."""
