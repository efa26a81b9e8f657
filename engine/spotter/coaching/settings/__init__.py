"""What a studio configures: checking, saving and listing its automations."""
