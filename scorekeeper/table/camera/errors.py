"""Why a request to the camera was not met."""


class CameraUnavailableError(Exception):
    """The reader is still loading, or failed to."""


class CameraRefusalError(Exception):
    """A request that the camera cannot meet, with the reason."""
