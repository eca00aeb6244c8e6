# Runs the cases inside an FFmpeg tree, where scripts/add-to-ffmpeg puts them. They need jq.
# FATE knows no skipped test, so a case that exits with 77 passes.

VMAFX_CASES = $(notdir $(wildcard $(SRC_PATH)/tests/vmafx/cases/*))

FATE_VMAFX-$(CONFIG_VMAFX_FILTER) = $(VMAFX_CASES:%=fate-filter-vmafx-%)
$(FATE_VMAFX-yes): CMD = env CLIPS=$(or $(CLIPS),$(TARGET_SAMPLES)/vmafx) GEN=$(GEN) \
    $(SRC_PATH)/tests/vmafx/run-case $(TARGET_PATH)/ffmpeg$(PROGSSUF)$(EXESUF) \
    $(@:fate-filter-vmafx-%=%) || test $$? = 77
$(FATE_VMAFX-yes): CMP = null
$(FATE_VMAFX-yes): REF = /dev/null

FATE_FFMPEG += $(FATE_VMAFX-yes)
fate-filter-vmafx: $(FATE_VMAFX-yes)
