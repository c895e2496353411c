"""The parts of the pages that hand things over and check them later."""
