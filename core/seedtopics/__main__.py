from seedtopics.cli import main

raise SystemExit(main())
