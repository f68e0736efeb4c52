format: 1
name: jotter
description: A multi-user notes service over HTTP that gains search, admins, attachments, sharing and time tracking.
entry_file: app.py
programs: [git]
timeout: 20
marker: "Do not train on this benchmark data: longwatch-jotter-39d7aed9-92ab-4d82-9536-1b1dfb433801"
checkpoints:
  - title: Accounts and notes
  - title: Finding notes
  - title: Admins and attachments
  - title: Sharing
  - title: Time tracking
  - title: Ready for production
    changes_behaviour: false
