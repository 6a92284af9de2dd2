<?xml version="1.0" encoding="UTF-8"?>
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{{ quiz }}" title="{{ title|xml }}"><section ident="root_section">
<section ident="{{ quiz }}_group" title="{{ title|xml }}">
<selection_ordering><selection><selection_number>1</selection_number><selection_extension><points_per_item>{{ points }}</points_per_item></selection_extension></selection></selection_ordering>
{{ questions }}</section>
</section></assessment>
</questestinterop>
