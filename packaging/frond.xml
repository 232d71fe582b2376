<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="text/x-lsys">
    <comment>L-system grammar</comment>
    <sub-class-of type="text/plain"/>
    <icon name="frond"/>
    <glob pattern="*.lsys"/>
  </mime-type>
</mime-info>
