"""The named studies. Each has ``run(settings)``, which yields the sections of its report."""
