"""What can be asked for, and the plan that a request becomes."""
