"""What every other folder may use: errors, files, hardware, logs and kernel decorators."""
