"""The process: settings, command line, scheduler and Slack."""
