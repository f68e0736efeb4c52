format: 1
name: jotter
description: A multi-user notes service over HTTP that gains search, admins, attachments, sharing and time tracking.
entry_file: app.py
programs: [git]
timeout: 20
checkpoints:
  - title: Accounts and notes
  - title: Finding notes
  - title: Admins and attachments
  - title: Sharing
  - title: Time tracking
  - title: Ready for production
