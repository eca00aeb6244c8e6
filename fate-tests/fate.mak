# Runs the cases inside an FFmpeg tree, where scripts/add-to-ffmpeg puts them.

VMAFX_CASES = $(notdir $(wildcard $(SRC_PATH)/tests/vmafx/cases/*))

FATE_VMAFX-$(CONFIG_VMAFX_FILTER) = $(VMAFX_CASES:%=fate-filter-vmafx-%)
$(FATE_VMAFX-yes): CMD = env CLIPS=$(or $(CLIPS),$(TARGET_SAMPLES)/vmafx) GEN=$(GEN) \
    $(SRC_PATH)/tests/vmafx/run $(TARGET_PATH)/ffmpeg$(PROGSSUF)$(EXESUF) \
    $(@:fate-filter-vmafx-%=%) >&2
$(FATE_VMAFX-yes): CMP = null
$(FATE_VMAFX-yes): REF = /dev/null

FATE_FFMPEG += $(FATE_VMAFX-yes)
fate-filter-vmafx: $(FATE_VMAFX-yes)
