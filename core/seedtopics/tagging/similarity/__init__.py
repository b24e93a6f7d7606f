"""How near a sentence is to a topic, by its embedding and by its words."""
