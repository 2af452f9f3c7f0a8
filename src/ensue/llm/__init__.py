"""Language models behind any OpenAI-compatible server, as readers of requests and as planners."""
