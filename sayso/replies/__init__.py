"""Every word that the Companion says. It sees committed results and nothing else."""
