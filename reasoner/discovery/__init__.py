"""From independences to a pattern, and back to the structures that fit it.

Start at `discover.discover`. A source of independences (`search`, `oracle`, `statements`) gives a
`skeleton.Skeleton`, which `orientation` marks by the rules in `asp/discovery/`.
"""
